"""One CUDA card, on the CPU. It knows of torch and of nothing else. adr/0021 has the reasons."""
