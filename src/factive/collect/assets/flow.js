// The participant's way through a study, whoever keeps the answers. A host has:
//
//   resume()         this participant's session, or null for a newcomer
//   join()           a new session
//   save(answer)     keep {trial, response, seconds}; gives the number of trials answered so far
//   finish(answers)  keep the answers about the participant; gives the completion, {code, url}
//   savedText        what to say once an answer is kept
//
// A session is {trials, answered, completion}. A call that fails is repeated until it succeeds,
// so each must be safe to repeat. Only a Refusal ends the visit.

const study = JSON.parse(document.getElementById("study").textContent);
const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const SLOW_MS = 700;
const LONGEST_RETRY_MS = 5000;
const REDIRECT_MS = 3000;

class Refusal extends Error {
  constructor(title, message) {
    super(message);
    this.title = title;
  }
}

// A passing failure whose cause the host knows. Any other is taken for a lost connection.
class Setback extends Error {}

async function persist(call, prefix = "") {
  for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_RETRY_MS)) {
    try {
      const result = await call();
      byId("trouble").replaceChildren();
      return result;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const cause = error instanceof Setback ? error.message : "The server cannot be reached.";
      const text = `${prefix}${cause} Please keep this page open: it keeps trying.`;
      if (byId("trouble").textContent !== text) byId("trouble").replaceChildren(element("p", {}, text));
      await pause(wait);
    }
  }
}

async function keep(host, call) {
  byId("saving").textContent = "";
  const slow = setTimeout(() => (byId("saving").textContent = "Sending…"), SLOW_MS);
  const result = await persist(call, "Your answer has not reached the study yet. ").finally(() => clearTimeout(slow));
  byId("saving").textContent = host.savedText;
  return result;
}

function show(...nodes) {
  const form = element("form", { autocomplete: "off" }, ...nodes);
  form.addEventListener("submit", (event) => event.preventDefault());
  // "Saved" was said of the last answer, not of the one now being given.
  form.addEventListener("input", () => byId("saving").replaceChildren());
  // A held Enter key must not run on through the screens that follow.
  form.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  byId("screen").replaceChildren(form);
  (form.querySelector("[type=range]") ?? form.querySelector("[tabindex]")).focus({ preventScroll: true });
  scrollTo(0, 0);
  return form;
}

const submitted = (form) => new Promise((resolve) => form.addEventListener("submit", resolve, { once: true }));

function showProgress(text, value = 0, max = 0) {
  byId("position").textContent = text;
  Object.assign(document.querySelector("progress"), { hidden: !max, max, value });
}

async function askConsent() {
  const agree = button("I agree to take part");
  const buttons = actions(agree, button("I do not agree", { class: "quiet", name: "decline" }));
  const { submitter } = await submitted(show(heading(study.title), ...prose(study.consent), buttons));
  if (submitter?.name === "decline") {
    throw new Refusal("Thank you for your time", "You chose not to take part. You can close this page.");
  }
  for (const choice of buttons.children) choice.disabled = true;
}

async function runTrial(host, trials, index) {
  const trial = trials[index];
  const stage = trials.filter((other) => other.practice === trial.practice);
  const done = stage.indexOf(trial);
  const position = `${trial.practice ? "Practice" : "Item"} ${done + 1} of ${stage.length}`;
  showProgress(position, done, stage.length);

  const ratings = study.ratings.map(({ name, question, labels }) => {
    const lines = [
      ["sentence", trial.antecedent],
      ["question", question],
    ];
    if (name === "response") lines.push(["sentence", trial.consequent]);
    return rating(name, lines, study.scale, labels);
  });
  const fields = ratings.map(({ node }) => node);
  const reminder = element("p", { class: "reminder", role: "alert" });
  const next = button("Continue");
  const title = element("h1", { class: "unseen" }, position);
  const form = show(title, element("div", { class: "trial" }, ...fields, reminder, actions(next)));
  const shown = performance.now();
  form.addEventListener("input", () => reminder.replaceChildren());
  form.addEventListener("pointerdown", () => reminder.replaceChildren());

  await submitted(form);
  while (ratings.some(({ read }) => read() === null)) {
    const task = study.scale.levels.length ? "Choose an answer" : "Move or click the slider";
    reminder.textContent = `${task} ${ratings.length > 1 ? "for both questions " : ""}first.`;
    await submitted(form);
  }
  const answer = { trial: index + 1, seconds: Math.round(performance.now() - shown) / 1000 };
  for (const { name, read } of ratings) answer[name] = read();
  for (const control of [...fields, next]) control.disabled = true;
  const answered = await keep(host, () => host.save(answer));

  if (trial.feedback) {
    const feedback = element("p", { class: "feedback", id: "feedback" }, trial.feedback);
    reminder.after(feedback);
    next.setAttribute("aria-describedby", "feedback");
    next.disabled = false;
    next.focus();
    await submitted(form);
  }
  return answered;
}

async function askQuestions() {
  if (!study.questions.length) return {};
  const finish = button("Finish");
  const fields = study.questions.map((question) => questionField(question, study.longest_answer));
  const form = show(heading("About you"), ...fields, actions(finish));
  // Enter in a field would otherwise end the study with the other questions unanswered.
  for (const field of fields) {
    field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  }
  await submitted(form);
  finish.disabled = true;
  return Object.fromEntries(new FormData(form));
}

function showCompletion({ code, url }, message) {
  const parts = [heading("Thank you"), element("p", {}, message)];
  if (code) parts.push(element("p", {}, "Your completion code:"), element("p", { class: "code" }, code));
  if (url) parts.push(actions(element("a", { class: "button", href: url }, "Complete your submission")));
  show(...parts);
}

async function takePart(host) {
  let session = await persist(() => host.resume());
  if (!session) {
    await askConsent();
    session = await persist(() => host.join());
  }
  if (session.completion) return showCompletion(session.completion, host.doneText);

  let { answered } = session;
  const { trials } = session;
  if (!answered) {
    await submitted(show(heading("Instructions"), ...prose(study.instructions), actions(button("Start"))));
  }
  while (answered < trials.length) {
    const practised = trials[answered].practice;
    answered = await runTrial(host, trials, answered);
    if (practised && trials[answered]?.practice === false) {
      showProgress("");
      const text = element("p", {}, "The study itself starts now. There is no more feedback.");
      await submitted(show(heading("End of the practice"), text, actions(button("Continue"))));
    }
  }
  showProgress("");
  const answers = await askQuestions();
  const completion = await keep(host, () => host.finish(answers));
  showCompletion(completion, host.doneText);
  if (completion.url) setTimeout(() => location.assign(completion.url), REDIRECT_MS);
}

async function runStudy(host) {
  try {
    await takePart({ savedText: "Saved", doneText: "Your answers are saved.", ...host });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showProgress("");
    for (const id of ["saving", "trouble"]) byId(id).replaceChildren();
    show(heading(error.title), ...prose(error.message.split("\n\n")));
  }
}

const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
