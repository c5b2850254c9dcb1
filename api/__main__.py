import sys

from freecell_cam.app.cli.main import main

sys.exit(main())
