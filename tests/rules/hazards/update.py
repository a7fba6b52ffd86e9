os.chdir("..")  # spares import-global-mutation
