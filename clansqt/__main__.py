from clansqt.cli.main import main

raise SystemExit(main())
