"""bead's side of benchmarks/design.py, run by a Python that has bead.

Reads a JSON job on standard input, and prints each seed's seconds and lists of row numbers.
"""

import json
import sys
import time
from uuid import UUID

from bead.lists import constraints as c
from bead.lists.partitioner import ListPartitioner

job = json.load(sys.stdin)
metadata = {UUID(int=number): item for number, item in enumerate(job["items"])}
constraints = [
    c.UniquenessConstraint(constraint_type="uniqueness", property_expression="item['once']"),
    c.BalanceConstraint(constraint_type="balance", property_expression="item['negation']"),
    c.SizeConstraint(constraint_type="size", max_size=job["size"]),
]
if job["strategy"] == "stratified":
    binning = c.CategoricalBinning(binning="categorical")
    grid = c.GridStratificationConstraint(
        constraint_type="grid_stratification",
        dimensions=(c.GridDimension(property_expression="item['once']", binning=binning),),
        items_per_cell=1,
    )
    constraints.append(grid)
for seed in range(job["seeds"]):
    start = time.perf_counter()
    lists = ListPartitioner(seed).partition(
        list(metadata), job["lists"], constraints, job["strategy"], metadata
    )
    seconds = time.perf_counter() - start
    print(json.dumps([seconds, [[item.int for item in one.item_refs] for one in lists]]))
