"""The Effects page: what each member of the class predicts."""
