"""Chess games from compact, byte-exact PGN archives, as objects, Arrow tables and NumPy arrays."""

from ._database import Database, open
from ._files import Writer, compress, decompress, edit
from ._native import VERSION, DamagedError, Game, from_token, pack, to_token, unpack
from ._table import Table

__version__ = VERSION

__all__ = [
    "DamagedError",
    "Database",
    "Game",
    "Table",
    "Writer",
    "compress",
    "decompress",
    "edit",
    "from_token",
    "open",
    "pack",
    "to_token",
    "unpack",
]
