"""Session state, background jobs and components: the only package that knows Streamlit."""
