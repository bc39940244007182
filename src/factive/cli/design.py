"""`factive design`."""

from factive.cli.common import Force, Study, print_table

SAMPLES = 4
SHOWN_PAIRS = 10


def command(study: Study, force: Force = False) -> None:
    """Make a study's items and balanced lists.

    Writes items.csv and lists.csv. Once people have begun to answer, their lists stay as they are
    and new items go into new lists.
    """
    from factive import design_study

    design = design_study(study, force=force)
    items, lists, needs = design.items, design.lists, design.estimate
    print(
        f"Wrote {len(items):,} items in {lists['list'].nunique():,} lists to "
        f"{study / 'items.csv'} and {study / 'lists.csv'}."
    )
    print_table(design.balance, "Items of one level in one list (gap: between any two lists)")
    print("\nSample items")
    for item in lists[lists["kind"] == "test"].head(SAMPLES).itertuples():
        print(f"  {item.antecedent}\n    -> {item.consequent}")
    if len(design.rejected):
        title = (
            f"People reject {len(design.rejected):,} of the verb-frame pairs (0 to 1, worst first)"
        )
        print_table(design.rejected.head(SHOWN_PAIRS), title, digits=2)
        print("To leave them out, set min_acceptability = 0.5 under [items].")
    print(
        f"\nExpect {needs.participants:,} participants and {needs.responses:,} responses, "
        f"about {needs.minutes:.0f} minutes each.\n"
        f"At {needs.pay:,.2f} a person, the cost is about {needs.cost:,.0f} with the platform's "
        "fee, before replacing anyone excluded."
    )
    for note in design.notes:
        print(f"Note: {note}")
