def read_with(reader, path):
    """What one of VTK's readers makes of a file, with no complaint."""
    reader.SetFileName(str(path))
    complaints = []
    for event in ["ErrorEvent", "WarningEvent"]:
        reader.AddObserver(event, lambda _, name: complaints.append(name))
    reader.Update()
    assert not complaints
    return reader.GetOutput()
