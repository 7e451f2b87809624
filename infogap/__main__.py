from infogap.cli import main

main()
