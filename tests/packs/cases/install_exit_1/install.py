import sys

print("could not build the extension", file=sys.stderr)
sys.exit(1)
