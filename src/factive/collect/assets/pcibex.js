// A rating study for PCIbex, made by factive. `factive import` reads its results.

PennController.ResetPrefix(null);
DebugOff();

const study = {{ study | tojson(indent=2) }};
const prolificId = GetURLParameter("PROLIFIC_PID") || "";

const layout = "max-width: 40em; margin: auto; left: 0; right: 0; padding: 0 1em; box-sizing: border-box";
$("head").append(`<style>.PennController-PennController { ${layout} }</style>`);

// PennController takes text for HTML.
const asHtml = (text) => new Option(text).innerHTML;
const line = (text) => newText(asHtml(text)).css("margin", "0.6em 0");
const sentence = (text) => line(text).css("font", "1.4em Georgia, serif").center().print();
const paragraphs = (texts) => texts.map((text) => line(text).print());
const nextButton = (label) => newButton("_next", label).css("margin", "1.5em 0").center().print();
// A cell that a spreadsheet would take for a formula has an apostrophe before it.
const cell = (text) => text.replace(/^'(?='*[=+\-@])/, "");

// The button lets nobody pass until all of `tests` succeed.
function proceedWhen(tests, label, reminder) {
  if (!tests.length) return [nextButton(label).wait()];
  const answered = tests.reduce((all, test) => all.and(test));
  return [
    newText("_reminder", reminder).color("firebrick").center().hidden().print(),
    nextButton(label).wait(answered.failure(getText("_reminder").visible())),
  ];
}

function rating({ name, question, labels }, row) {
  const { levels, low, step, digits } = study.scale;
  const prompt = [sentence(row.antecedent), line(question).center().print()];
  if (name === "response") prompt.push(sentence(row.consequent));
  const ends = labels.map((label) => `<span>${asHtml(label)}</span>`).join("");
  const width = "min(30em, 85vw)";
  const endLabels = newText(`${name}-ends`, ends)
    .css({ display: "flex", "justify-content": "space-between", width, "margin-bottom": "1.5em" })
    .center()
    .print();
  if (levels.length) {
    const buttons = newScale(name, ...levels.map(asHtml)).size(width, "auto").radio().labelsPosition("bottom");
    return [...prompt, buttons.log("last").center().print(), endLabels];
  }
  const showValue = () =>
    $(`.PennController-${name} input`).bind("input click", ({ type, target }) => {
      $(`.PennController-${name}-value`).text((low + step * target.value).toFixed(digits));
      // A click on the handle where it stands changes nothing, yet the midpoint is an answer.
      if (type === "click") target.onchange();
    });
  return [
    ...prompt,
    newText(`${name}-value`, "&ndash;").bold().center().print(),
    newScale(name, study.scale.positions).size(width, "2em").slider().log("last").center().print(),
    newFunction(showValue).call(),
    endLabels,
  ];
}

Sequence(
  "consent",
  "counter",
  "instructions",
  "practice",
  shuffle(randomize("test"), randomize("check")),
  "questions",
  "send",
  "thanks",
);
SetCounter("counter", "inc", 1);
SendResults("send");

newTrial(
  "consent",
  line(study.title).bold().print(),
  ...paragraphs(study.consent),
  nextButton("I agree to take part").wait(),
);

newTrial("instructions", ...paragraphs(study.instructions), nextButton("Start").wait());

Template(study.table, (cells) => {
  const row = Object.fromEntries(Object.entries(cells).map(([column, text]) => [column, cell(text)]));
  const names = study.ratings.map(({ name }) => name);
  const feedback = row.feedback
    ? [
        getText("_reminder").text(asHtml(row.feedback)).color("navy").visible(),
        ...names.map((name) => getScale(name).disable()),
        getButton("_next").wait(),
      ]
    : [];
  return newTrial(
    row.kind,
    ...study.ratings.flatMap((asked) => rating(asked, row)),
    ...proceedWhen(names.map((name) => getScale(name).test.selected()), "Continue", "Please answer first."),
    ...feedback,
  )
    .log("factive", 1)
    .log("participant", prolificId)
    .log("list", encodeURIComponent(row.list))
    .log("item", encodeURIComponent(row.item))
    .log("kind", row.kind)
    .log("scale", study.scale.name)
    .log("steps", study.scale.levels.length || study.scale.positions)
    .log("antecedent", row.antecedent)
    .log("consequent", row.consequent);
});

if (study.questions.length) {
  const field = ({ name, text, choices, required }) => [
    line(required ? text : `${text} (optional)`).print(),
    choices.length
      ? newScale(name, ...choices.map(asHtml)).radio().labelsPosition("right").vertical().log("last").print()
      : newTextInput(name, "").length(study.longest_answer).log("final").print(),
  ];
  const isAnswered = ({ name, choices }) =>
    choices.length ? getScale(name).test.selected() : getTextInput(name).test.text(/\S/);
  newTrial(
    "questions",
    ...study.questions.flatMap(field),
    ...proceedWhen(
      study.questions.filter(({ required }) => required).map(isAnswered),
      "Finish",
      "Please answer every question that is not optional.",
    ),
  )
    .log("factive", 1)
    .log("participant", prolificId);
}

// This comes after "send", so it appears only once the results have arrived.
const { code, url } = prolificId ? study.prolific_completion : study.completion;
const link = $("<p>").append($("<a>").attr("href", url).text("Complete your submission")).html();
newTrial(
  "thanks",
  ...paragraphs(["Thank you. Your answers are saved.", ...(code ? [`Your completion code: ${code}`] : [])]),
  newText("link", url ? link : "").print(),
  newButton("never").wait(),
).setOption("countsForProgressBar", false);
