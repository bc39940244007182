"""A PCIbex project: a PennController script, and the table of items that it reads."""

import csv
import io

from factive.collect.lists import Lists
from factive.collect.page import completion, page_settings, shown_trial, templates
from factive.study.spec import Spec
from factive.tables.cells import escape_formula

COLUMNS = ("list", "kind", "item", "antecedent", "consequent")


def project_files(spec: Spec, lists: Lists) -> dict[str, str]:
    """Both files, in the folders in which PCIbex keeps scripts and resources."""
    return {
        "data_includes/main.js": script(spec, "items.csv"),
        "chunk_includes/items.csv": item_table(spec, lists),
    }


def script(spec: Spec, table_name: str) -> str:
    """The script, for a table of the given file name."""
    study = page_settings(spec) | {
        "table": table_name,
        "completion": completion(spec, from_prolific=False),
        "prolific_completion": completion(spec, from_prolific=True),
    }
    return templates.get_template("pcibex.js").render(study=study)


def item_table(spec: Spec, lists: Lists) -> str:
    """All lists as CSV. PennController gives each participant the rows of one `list`."""
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([*COLUMNS, "feedback"])
    for rows in lists.values():
        for row in rows:
            cells = [*(row[column] for column in COLUMNS), shown_trial(spec, row)["feedback"]]
            writer.writerow(escape_formula(" ".join(cell.split())) for cell in cells)
    return text.getvalue()
