"""The Interventions page: experiments that tell members apart."""
