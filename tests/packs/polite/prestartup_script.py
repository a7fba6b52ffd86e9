import folder_paths

folder_paths.add_model_folder_path("polite_early", folder_paths.models_dir)
