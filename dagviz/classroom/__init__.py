"""A live class: its questions, its votes, and who may do what. It needs no Streamlit."""
