import tempfile
import unittest
from contextlib import closing
from pathlib import Path

import app


class Notes(unittest.TestCase):
    def test_a_note_is_kept(self):
        with tempfile.TemporaryDirectory() as folder, closing(app.create(Path(folder, "db"))) as db:
            db.execute("INSERT INTO notes VALUES ('milk')")
            self.assertEqual(db.execute("SELECT text FROM notes").fetchall(), [("milk",)])
