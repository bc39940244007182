"""Write made-up ratings as each platform would, for the import's tests and its benchmark.

A writer takes a path and sittings: for each participant, a list of (item, response from 1 to 7).
"""

import csv
import json
import random
from zipfile import ZIP_DEFLATED, ZipFile

IBEX_COLUMNS = [
    *("Time results were received", "MD5 hash of participant's IP address", "Controller name"),
    *("Item number", "Element number", "Type", "Group"),
]
PENN_COLUMNS = ["PennElementType", "PennElementName", "Parameter", "Value", "EventTime"]


def sittings(participants, each, items=None, seed=0):
    rng = random.Random(seed)
    for _ in range(participants):
        yield [(item, rng.randint(1, 7)) for item in rng.sample(range(items or each), each)]


def sentence(item):
    return f"Jo said, in 50% of cases, that thing {item} happened."


def worker(number):
    return f"A{number:013d}"


def prolific_id(number):
    return f"{number + 0xABC:024x}"


def escape(text):
    return "".join(f"%{ord(c):02X}" if c == "," or c < " " or c == "\x7f" else c for c in text)


def _names(names, first=1):
    return "".join(f"# {number}. {name}.\n" for number, name in enumerate(names, first))


def _opening(names):
    return "#\n# Results on Monday.\n#\n# Columns below this comment are as follows:\n" + _names(
        names
    )


def ibex(path, people):
    with path.open("w", encoding="utf-8") as file:
        for number, ratings in enumerate(people):
            who = f"{1700000000 + number},{number:032x}"
            file.write(_opening([*IBEX_COLUMNS, "Field name", "Field value"]))
            file.write(f"{who},Form,0,0,intro,NULL,home,Exampleton, ZZ\n")
            for trial, (item, response) in enumerate(ratings):
                start = f"{who},AcceptabilityJudgment,{item + 1},0,main,NULL"
                file.write(f"{start},{escape(sentence(item))}\n")
                file.write(f"{start},NULL,{response},NULL,{1000 + (number + trial) % 5000}\n")


def pcibex(path, people):
    with path.open("w", encoding="utf-8") as file:
        for number, ratings in enumerate(people):
            file.write(_opening([*IBEX_COLUMNS, *PENN_COLUMNS, "id", "item", "Comments"]))
            for trial, (item, response) in enumerate(ratings):
                start = f"{1700000000 + number},{number:032x},PennController,{item},0,main,NULL"
                time, end = 1700000000000 + 9000 * trial, f"{prolific_id(number)},{item},NULL\n"
                file.write(f"{start},PennController,1,_Trial_,Start,{time},{end}")
                file.write(f"{start},Scale,judgment,Choice,{response},{time + 2500},{end}")
                file.write(f"{start},PennController,1,_Trial_,End,{time + 3000},{end}")


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def batch(path, assignments):
    """A Mechanical Turk batch. Each assignment gives its own columns, and may change the others."""

    def rows():
        for number, own in enumerate(assignments):
            row = {
                "HITId": f"HIT{number}",
                "AssignmentId": f"ASSIGNMENT{number}",
                "WorkerId": worker(number),
                "AssignmentStatus": "Submitted",
                "WorkTimeInSeconds": 600,
            } | own
            if not number:
                yield [*row, "Approve", "Reject"]
            yield row.values()

    return write_rows(path, rows(), quoting=csv.QUOTE_ALL)


def mturk(path, people):
    def columns(ratings):
        inputs = {f"Input.id{n}": item for n, (item, _) in enumerate(ratings, 1)}
        answers = {f"Answer.rating{n}": given for n, (_, given) in enumerate(ratings, 1)}
        return inputs | dict(sorted(answers.items()))

    batch(path, map(columns, people))


def ibex_mturk(path, people):
    def data(ratings):
        rows = (
            ["Question", 0, 0, f"t{item}", "NULL", "So?", str(given), "NULL", 900]
            for item, given in ratings
        )
        return json.dumps([list(enumerate([row[0], n, *row[2:]])) for n, row in enumerate(rows)])

    batch(path, ({"Input.gitid": "abc", "Answer.data": data(ratings)} for ratings in people))


def trials(number, ratings):
    """One run of jsPsych."""
    welcome = {"trial_type": "html-keyboard-response", "stimulus": "Welcome!", "response": " "}
    sliders = (
        {
            "trial_type": "html-slider-response",
            "stimulus": f"<p>{sentence(item)}</p>",
            "response": given,
        }
        for item, given in ratings
    )
    return [
        trial | {"rt": 900 + number % 999, "trial_index": n, "time_elapsed": 2000 * n + number}
        for n, trial in enumerate([welcome, *sliders])
    ]


def jspsych_json(path, people):
    """All runs in one array, on one line: the hardest case for memory."""
    with path.open("w", encoding="utf-8") as file:
        for number, ratings in enumerate(people):
            file.write(("," if number else "[") + json.dumps(trials(number, ratings))[1:-1])
        file.write("]")


def jspsych_csv(path, people):
    """A header before each run, as in JATOS's text export."""

    def rows():
        for number, ratings in enumerate(people):
            run = trials(number, ratings)
            yield from [run[0], *(trial.values() for trial in run)]

    write_rows(path, rows(), quoting=csv.QUOTE_ALL)


def jspsych_folder(path, people):
    path.mkdir()
    for number, ratings in enumerate(people):
        (path / f"{number:06d}.json").write_text(json.dumps(trials(number, ratings)))


def jatos_archive(path, people, runs=()):
    known = []
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for number, ratings in enumerate(people):
            name = f"study_result_{number}/comp-result_{number}/data.txt"
            archive.writestr(name, json.dumps(trials(number, ratings)))
            query = {"PROLIFIC_PID": prolific_id(number)}
            known.append({"id": number, "studyState": "FINISHED", "urlQueryParameters": query})
        for run, changes in zip(known, runs, strict=False):
            run |= changes
        archive.writestr("metadata.json", json.dumps({"data": [{"studyResults": known}]}))


def _by_item(people):
    for number, ratings in enumerate(people):
        ratings = sorted(ratings)
        yield number, [f"Q{item}" for item, _ in ratings], [given for _, given in ratings]


def qualtrics(path, people):
    def rows():
        for number, items, given in _by_item(people):
            if not number:
                yield ["StartDate", "Status", "Finished", "ResponseId", *items]
                yield [
                    "Start Date",
                    "Response Type",
                    "Finished",
                    "Response ID",
                    *map(sentence, items),
                ]
                ids = ["startDate", "status", "finished", "_recordId", *(f"QID{i}" for i in items)]
                yield [json.dumps({"ImportId": name}) for name in ids]
            labelled = (f"{level} - Likely" for level in given)
            yield ["2025-01-01", "IP Address", "True", f"R_{number:015d}", *labelled]

    write_rows(path, rows())


def wide(path, people):
    def rows():
        for number, items, given in _by_item(people):
            if not number:
                yield ["participant", *items]
            yield [f"s{number}", *given]

    write_rows(path, rows())


def long(path, people):
    def rows():
        yield ["participant", "item", "response"]
        for number, ratings in enumerate(people):
            yield from ([f"s{number}", f"i{item}", given] for item, given in ratings)

    write_rows(path, rows())


# A file's name, and its writer. The wide ones need everyone to rate the same items.
WRITERS = {
    "long.csv": long,
    "wide.csv": wide,
    "qualtrics.csv": qualtrics,
    "ibex.txt": ibex,
    "pcibex.csv": pcibex,
    "mturk.csv": mturk,
    "ibex-mturk.csv": ibex_mturk,
    "jspsych.json": jspsych_json,
    "jspsych.csv": jspsych_csv,
    "jspsych-folder": jspsych_folder,
    "jatos.zip": jatos_archive,
}
