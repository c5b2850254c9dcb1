"""All that is written in the banner or spoken, and the choice of what comes first."""
