import folder_paths

original = folder_paths.get_input_directory
folder_paths.get_input_directory = lambda: original()  # patches folder_paths.get_input_directory
