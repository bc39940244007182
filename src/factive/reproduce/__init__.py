"""The experiment of Gantt, Hu and Kane, and the measurements that explain its outcome."""
