from opinion_portal.cli import main

main()
