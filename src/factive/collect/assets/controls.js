// The parts of a screen. Text only ever enters the page as text nodes, never as markup.

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const heading = (text) => element("h1", { tabindex: -1 }, text);
const prose = (paragraphs) => paragraphs.map((text) => element("p", {}, text));
const actions = (...buttons) => element("div", { class: "actions" }, ...buttons);
const button = (text, attributes) => element("button", attributes, text);

function choices(name, levels, attributes = () => ({})) {
  const choice = (value, index) =>
    element("label", {}, element("input", { type: "radio", name, value, ...attributes(index) }), value);
  return element("div", { class: "choices" }, ...levels.map(choice));
}

const scaleEnds = (labels) =>
  element("div", { class: "ends", "aria-hidden": true }, ...labels.map((label) => element("span", {}, label)));

function radioButtons(name, { levels }, labels) {
  const ends = { 0: labels[0], [levels.length - 1]: labels[1] };
  const named = (index) => ({ "aria-label": !!ends[index] && `${levels[index]}: ${ends[index]}` });
  const node = choices(name, levels, named);
  return { node, read: () => node.querySelector(":checked")?.value ?? null };
}

function slider(name, { low, high, step, digits }, labels, labelledBy) {
  const value = element("div", { class: "value", "aria-hidden": true }, "–");
  const input = element("input", {
    type: "range",
    name,
    min: low,
    max: high,
    step,
    value: (low + high) / 2,
    "aria-labelledby": labelledBy,
    "aria-valuetext": `Not answered. The scale runs from ${low}, ${labels[0]}, to ${high}, ${labels[1]}.`,
  });
  const node = element("div", { class: "slider untouched" }, value, input);
  const read = () => (node.matches(".untouched") ? null : input.valueAsNumber.toFixed(digits));
  const touch = () => {
    if (input.matches(":disabled")) return;
    node.classList.remove("untouched");
    value.textContent = read();
    input.setAttribute("aria-valuetext", read());
  };
  input.addEventListener("input", touch);
  // A click on the handle where it stands fires no input event, yet the midpoint is an answer.
  input.addEventListener("click", touch);
  // Safari on a phone ignores a tap on the track.
  input.addEventListener("pointerup", (event) => {
    if (event.pointerType !== "touch" || read() !== null || input.matches(":disabled")) return;
    const track = input.getBoundingClientRect();
    input.value = low + ((event.clientX - track.left) / track.width) * (high - low);
    touch();
  });
  return { node, read };
}

// One thing to rate: the lines that ask for it, [class, text] each, over the study's scale.
// Its read() gives null until it is answered.
function rating(name, lines, scale, labels) {
  const prompt = lines.map(([role, text], index) => element("p", { class: role, id: name + index }, text));
  const labelledBy = prompt.map((line) => line.id).join(" ");
  const { node, read } = (scale.levels.length ? radioButtons : slider)(name, scale, labels, labelledBy);
  const legend = element("legend", { tabindex: -1 }, ...prompt);
  return { name, read, node: element("fieldset", { class: "rating" }, legend, node, scaleEnds(labels)) };
}

function questionField({ name, text, choices: options, required }, longestAnswer) {
  const label = required ? text : `${text} (optional)`;
  if (options.length) {
    const group = choices(name, options, () => ({ required }));
    return element("fieldset", { class: "field" }, element("legend", {}, label), group);
  }
  const input = element("input", { type: "text", name, required, maxlength: longestAnswer });
  return element("label", { class: "field" }, label, input);
}
