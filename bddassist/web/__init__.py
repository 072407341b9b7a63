"""What the pages share. It draws, and leaves decisions to the agent."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# In the wheel app.py and pages/ travel inside the package; in a checkout they lie beside it.
APP_FOLDER = _PACKAGE / "streamlit_app" if (_PACKAGE / "streamlit_app").is_dir() else _PACKAGE.parent
