subprocess.run([sys.executable, "-m", "pip", "install", "x"])  # spares import-network
