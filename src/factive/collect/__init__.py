"""Collecting judgments: the participant's page, the study server, and exports to other hosts."""
