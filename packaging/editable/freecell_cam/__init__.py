"""Makes `freecell_cam` of the checkout's folders, for `pip install -e` and for the tests. No wheel holds this file.

An import hook would not do. Uninstalling leaves numba's cache behind in a folder named `freecell_cam`, which Python
prefers to any hook, but not to a real package.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

root = Path(__file__).parents[3]
spec = spec_from_file_location(
    __name__, root / "api" / "__init__.py", submodule_search_locations=[str(root / "api"), str(root)]
)
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
