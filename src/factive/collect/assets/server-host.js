// The host for `factive serve`.

const REQUEST_TIMEOUT_MS = 15000;

const link = new URLSearchParams(location.search);
// Behind a proxy the study may stand at any path, with or without a closing slash.
const base = location.pathname.replace(/\/?$/, "/");
const address = (action) => `${location.origin}${base}api/${action}`;

async function call(action, token, body) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), REQUEST_TIMEOUT_MS);
  const reply = await fetch(address(action), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ token, ...body }),
    signal: abort.signal,
  });
  const content = await reply.json();
  if (reply.ok) return content;
  if (content.title) throw new Refusal(content.title, content.message);
  throw content.message ? new Setback(content.message) : new Error(reply.statusText);
}

function openStorage(name) {
  try {
    window[name].setItem("factive", "");
    return window[name];
  } catch {
    throw new Refusal(
      "Please allow site data",
      "This study needs the browser to remember your place. Allow cookies and site data, then reload.",
    );
  }
}

function serverHost() {
  const identity = {
    platform_id: (link.get("PROLIFIC_PID") || link.get("participant") || "").trim(),
    study_id: link.get("STUDY_ID") ?? "",
    session_id: link.get("SESSION_ID") ?? "",
  };
  // In a lab a participant is a tab; elsewhere a browser, or an id within one.
  const inLab = link.has("lab");
  const browserKey = `factive ${base}`;
  const key = browserKey + identity.platform_id;
  let storage, token;

  async function save(answer) {
    // Should the page be reloaded before the server replies, the answer is sent again.
    storage.setItem(`${key} unsent`, JSON.stringify(answer));
    const { answered } = await call("save", token, answer).catch((error) => {
      if (error instanceof Refusal) storage.removeItem(`${key} unsent`);
      throw error;
    });
    storage.removeItem(`${key} unsent`);
    return answered;
  }

  addEventListener("pagehide", () => navigator.sendBeacon(address("leave"), JSON.stringify({ token })));

  function offerNextTurn() {
    const next = button("Start for the next participant", { class: "quiet" });
    next.addEventListener("click", () => {
      storage.removeItem(key);
      storage.removeItem(browserKey);
      location.reload();
    });
    if (inLab) byId("screen").after(actions(next));
  }

  return {
    async resume() {
      storage = openStorage(inLab ? "sessionStorage" : "localStorage");
      // The token is made here, so that a join whose reply is lost takes no second place.
      token = storage.getItem(key) ?? randomId();
      storage.setItem(key, token);
      const session = await call("resume", token, identity);
      const unsent = storage.getItem(`${key} unsent`);
      if (session && unsent) session.answered = await save(JSON.parse(unsent));
      storage.removeItem(`${key} unsent`);
      if (session?.completion) offerNextTurn();
      return session;
    },
    join() {
      // The same person, back through the link without their id, gets no second list.
      storage.setItem(browserKey, token);
      return call("join", token, identity);
    },
    save,
    async finish(answers) {
      const completion = await call("finish", token, { ...identity, answers });
      offerNextTurn();
      return inLab ? { ...completion, url: "" } : completion;
    },
  };
}

function previewHost() {
  const list = link.get("preview");
  Object.assign(byId("notice"), { hidden: false, textContent: `Preview of list ${list}. Nothing is stored.` });
  let session;
  return {
    savedText: "",
    doneText: "This is the end of the preview. Nothing was stored.",
    async resume() {
      session = await call("preview", link.get("key") ?? "", { list });
      return null;
    },
    join: () => session,
    save: (answer) => answer.trial,
    finish: () => ({}),
  };
}

runStudy(link.has("preview") ? previewHost() : serverHost());
