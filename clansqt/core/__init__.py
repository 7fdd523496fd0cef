"""What every layer needs: errors, progress, settings, kernels."""
