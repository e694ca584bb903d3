from rehydrate.cli import main

main()
