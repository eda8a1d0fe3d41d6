import shutil
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMAND = shutil.which("lecture-lib", path=sysconfig.get_path("scripts"))
