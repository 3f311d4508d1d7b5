from aslib_mip.cli import main

main()
