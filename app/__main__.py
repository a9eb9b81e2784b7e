"""`python -m app` is the `reachmark` command."""

import sys

from app.cli.main import main

sys.exit(main())
