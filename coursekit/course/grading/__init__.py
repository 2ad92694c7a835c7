"""``coursekit grade``, in stages, which `grade` runs.

unpack      a folder or zip, as a tree of files
platforms   what a platform's name for a file proves about its sender
names       what is left of a name that a person typed
work        the notebooks in one student's files, and the files that each runs among
rivals      notebooks that one student is unlikely to have handed in together
claimed     the files that a platform has renamed
identify    whose files are whose, as far as names can tell
sheet       the roster's file, cell by cell
roster      which of its rows are students
lookup      the rows that a sender may be
match       each submission's one row of the roster
scope       the lessons that count
mark        each notebook's marks, and the best of each lesson
record      the marks so far, from which a run resumes
outputs     the files that a run writes
gradebook   the grades file and the feedback
upload      the roster with the marks added
summarise   what the class found hard
"""
