"""Training of the knee networks in resources/knee. Only this package needs PyTorch."""
