from .errors import FactiveError as FactiveError
from .readers.megaattitude import read_megaattitude as read_megaattitude
from .tables import read_table as read_table
from .tables import write_table as write_table

__version__: str
