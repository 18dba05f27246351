"""One model, studied: its units, its landscape, its consistency and its δ."""
