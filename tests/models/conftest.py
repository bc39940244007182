import pytest

from factive import load_lexicon, train


@pytest.fixture(scope="session")
def planted():
    """Real items with made-up scores that any working model can learn: negation lowers them."""
    items = load_lexicon().query("inference == 'belief'").sample(400, random_state=0)
    items = items.drop(columns=["mean", "sd", "se", "low", "high"]).reset_index(drop=True)
    return items.assign(score=items["polarity"].map({"positive": 0.8, "negative": 0.2}))


@pytest.fixture(scope="session")
def options(tiny_nli, tiny_roberta):
    return {
        "nli": {"arch": "nli", "encoder": tiny_nli, "settings": {"width": 16, "batch_size": 64}},
        "lstm": {
            "arch": "lstm",
            "encoder": tiny_roberta,
            "settings": {"width": 16, "learning_rate": 0.01, "dropout": 0.1, "batch_size": 16},
        },
    }


@pytest.fixture(scope="session")
def trained(planted, options, tmp_path_factory):
    """For each architecture, the model and its folder."""
    folders = {arch: tmp_path_factory.mktemp(arch) for arch in options}
    return {arch: (train(planted, path, **options[arch]), path) for arch, path in folders.items()}
