from .errors import FactiveError as FactiveError
from .lexicon import build_lexicon as build_lexicon
from .lexicon import build_pilots as build_pilots
from .lexicon import load_lexicon as load_lexicon
from .lexicon import load_pilots as load_pilots
from .ratings.cleaning import Cleaning as Cleaning
from .ratings.cleaning import clean as clean
from .ratings.normalization import Normalization as Normalization
from .ratings.normalization import fit_ratings as fit_ratings
from .ratings.normalization import normalize as normalize
from .ratings.rules import Rules as Rules
from .ratings.scales import Scale as Scale
from .readers.megaattitude import read_megaattitude as read_megaattitude
from .study.results import clean_study as clean_study
from .study.results import load_judgments as load_judgments
from .study.results import normalize_study as normalize_study
from .tables import read_table as read_table
from .tables import write_table as write_table

__version__: str
