def read_with(reader, path):
    """What one of VTK's readers makes of a file, with no complaint."""
    reader.SetFileName(str(path))
    complaints = []
    for event in ["ErrorEvent", "WarningEvent"]:
        reader.AddObserver(event, lambda _, name: complaints.append(name))
    reader.Update()
    assert not complaints
    return reader.GetOutput()


def write(writer, data, path, settings=""):
    if data is not None:
        writer.SetInputData(data)
    writer.SetFileName(str(path))
    for setting in settings.split():
        getattr(writer, setting)()
    assert writer.Write()
    return path
