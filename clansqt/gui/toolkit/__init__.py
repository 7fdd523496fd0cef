"""The widgets, forms, dialogs and looks that features are built from."""
