from factive.cli import main

main()
