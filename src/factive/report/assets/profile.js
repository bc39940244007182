// The lexicon as the page holds it, and the panel that shows one verb.

const lexicon = JSON.parse(document.getElementById("lexicon").textContent);
const { titles } = lexicon;
const objects = ({ columns, data }) => data.map((row) => Object.fromEntries(row.map((cell, i) => [columns[i], cell])));
const pairs = objects(lexicon.pairs).map((pair, i) => ({ ...pair, name: pair.verb.replaceAll("_", " "), line: lexicon.lines[i], items: {} }));
for (const item of objects(lexicon.items)) pairs[item.pair].items[item.cell] = item;

const find = (selector) => document.querySelector(selector);
const fixed = (number) => number?.toFixed(2) ?? "";

// Children that are strings become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function wordsOf(pair) {
  const properties = lexicon.properties.map((name) => {
    const answer = pair[`is_${name}`];
    const text = { yes: titles[name], no: `not ${titles[name]}`, unclear: `${titles[name]} unclear` }[answer];
    return { text, holds: answer === "yes" };
  });
  const components = lexicon.components.map((name) => {
    const [kind, ...details] = lexicon.suffixes.map((suffix) => pair[name + suffix]);
    const words = [kind, ...details.filter((word) => word && word !== "unclear")];
    return { text: kind && `${titles[name]} ${words.join(", ")}`, holds: kind.endsWith("grounded") };
  });
  return [...properties, ...components].filter(({ text }) => text).sort((a, b) => b.holds - a.holds);
}

function scoreLine(pair, cell) {
  const { low, high, n, antecedent } = pair.items[cell];
  const span = (from, to, className = "") => element("i", { className, style: `left: ${100 * from}%; width: ${100 * (to - from)}%` });
  const className = cell.endsWith("positive") ? "bar" : "bar negated";
  return element(
    "div",
    { className: "score", title: `95% interval ${fixed(low)} to ${fixed(high)}, from ${n} ratings` },
    element("span", {}, antecedent),
    element("span", { className }, span(0, pair[cell]), span(low, high, "interval")),
    element("b", {}, fixed(pair[cell])),
  );
}

function showProfile(pair, choose) {
  const frames = pairs.filter((other) => other.verb === pair.verb).map((other) =>
    element("button", { type: "button", ariaPressed: other === pair, onclick: () => choose(other) }, other.frame));
  const words = wordsOf(pair).map(({ text, holds }) => element("span", { className: holds ? "holds" : "" }, text));
  const parts = [
    element("h2", {}, pair.name),
    element("p", { className: "frames" }, ...frames),
    element("p", { className: "words" }, ...words),
  ];
  let asked;
  for (const cell of lexicon.cells.filter((cell) => cell in pair.items)) {
    const [question] = titles[cell].split(",");
    if (question !== asked) parts.push(element("h4", {}, element("b", {}, question), element("i", {}, `→ ${pair.items[cell].consequent}`)));
    asked = question;
    parts.push(scoreLine(pair, cell));
  }
  const odd = pair.acceptability < lexicon.acceptable ? ": the verb sounds odd in this frame" : "";
  const natural = pair.acceptability === null ? "" : ` Acceptability ${fixed(pair.acceptability)}${odd}.`;
  parts.push(element("p", { className: "caption" }, `Lines are 95% intervals.${natural}`));
  find("#profile > div").replaceChildren(...parts);
}
