from erosion.cli.main import main

raise SystemExit(main())
