from rulelearn_cli.main import main

main()
