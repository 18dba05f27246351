"""The models that share a distribution, the minimal ones among them, and faithfulness."""
