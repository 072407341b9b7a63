import sys

from bddassist.cli.main import main

sys.exit(main())
