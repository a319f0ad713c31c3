"""A plugin for ParaView. Load this file in Tools > Manage Plugins, or with LoadPlugin."""

import sys
import warnings
from pathlib import Path
from typing import Any

from paraview.util.vtkAlgorithm import VTKPythonAlgorithmBase, smdomain, smproperty, smproxy
from vtkmodules.vtkCommonCore import vtkOutputWindow
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkPolyData

# The package need not be on ParaView's path, whose own NumPy still comes first.
sys.path.append(str(Path(__file__).absolute().parents[1]))

import clabi
from clabi._dataset import DatasetArrays
from clabi._field import OWN
from clabi._poly_data import to_poly_data

_DIRECTIONS = ["forward", "backward", "both"]
_DATA = {"dataTypes": ["vtkDataSet"], "composite_data_supported": True}
_FIELD = """<InputArrayDomain name="vectors" attribute_type="any" number_of_components="3"/>"""
# ParaView overlooks the decorated methods of a base class, so both filters are given this text.
_PROPERTIES = """
<StringVectorProperty name="Vectors" command="SetVectors" number_of_elements="1" default_values="">
  <ArrayListDomain name="array_list" attribute_type="Vectors" input_domain_name="vectors">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
</StringVectorProperty>
<IntVectorProperty name="IntegrationDirection" command="SetIntegrationDirection"
                   number_of_elements="1" default_values="2">
  <EnumerationDomain name="enum">
    <Entry value="0" text="FORWARD"/>
    <Entry value="1" text="BACKWARD"/>
    <Entry value="2" text="BOTH"/>
  </EnumerationDomain>
</IntVectorProperty>
<DoubleVectorProperty name="MaximumStreamlineLength" command="SetMaximumStreamlineLength"
                      number_of_elements="1" default_values="0">
  <Documentation>The length in each direction. With 0, clabi chooses it.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="TerminalSpeed" command="SetTerminalSpeed"
                      number_of_elements="1" default_values="0">
  <Documentation>A line ends where the speed is at or below this.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="EvenSpacing" command="SetEvenSpacing"
                      number_of_elements="1" default_values="0">
  <Documentation>Above 0, lines fill the dataset this many cells apart.</Documentation>
</DoubleVectorProperty>
<StringVectorProperty name="Device" command="SetDevice" number_of_elements="1" default_values=""
                      panel_visibility="advanced">
  <Documentation>cpu, gpu, all, or part of a device's name. By default the best.</Documentation>
</StringVectorProperty>"""


class _Streamlines(VTKPythonAlgorithmBase):
    """The field stays on the device while only the seeds and the settings change."""

    def __init__(self, ports: int) -> None:
        super().__init__(nInputPorts=ports, inputType="vtkDataObject", outputType="vtkPolyData")
        self._vectors = self._device = ""
        self._options: dict[str, Any] = {}
        self._held: tuple[object, clabi.Tracer] | None = None

    def _set(self, **options: Any) -> None:
        self._options |= options
        self.Modified()

    def SetVectors(self, name: str) -> None:
        self._vectors = name
        self.Modified()

    def SetIntegrationDirection(self, index: int) -> None:
        self._set(direction=_DIRECTIONS[index])

    def SetMaximumStreamlineLength(self, length: float) -> None:
        self._set(max_length=length or None)

    def SetTerminalSpeed(self, speed: float) -> None:
        self._set(min_speed=speed or None)

    def SetEvenSpacing(self, cells: float) -> None:
        self._set(evenly_spaced=cells or None)

    def SetDevice(self, name: str) -> None:
        self._device = name
        self.Modified()

    def _trace(self, dataset: Any, seeds: Any = None) -> Any:
        arrays = DatasetArrays(dataset, [self._vectors] if self._vectors else [])
        names = [OWN + name for name in arrays.carried_names()]
        changes = [each.GetMTime() for each in (dataset, *(leaf.dataset for leaf in arrays.leaves))]
        key = changes, self._vectors, self._device
        if self._held is None or self._held[0] != key:
            self._held = None
            field = clabi.VectorField(dataset, vectors=self._vectors or None, arrays=names)
            self._held = key, clabi.Tracer(field, device=self._device or None)
        lines = self._held[1].trace(
            seeds, attributes=[*names, "time", "vorticity"], **self._options
        )
        return to_poly_data(lines, arrays.chosen[0].name, arrays.scalars_name())

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        window = vtkOutputWindow.GetInstance()
        with warnings.catch_warnings(record=True, action="always") as told:
            try:
                lines = self._trace(*(vtkDataObject.GetData(port, 0) for port in inputs))
            except clabi.Error as error:
                window.DisplayErrorText(f"clabi: {error}\n")
                lines = vtkPolyData()
        for each in told:
            window.DisplayWarningText(f"clabi: {each.message}\n")
        vtkPolyData.GetData(outputs).ShallowCopy(lines)
        return 1


@smproxy.filter(label="Clabi Streamlines")
@smproperty.xml(_PROPERTIES)
@smproperty.input(name="Input")
@smdomain.xml(_FIELD)
@smdomain.datatype(**_DATA)
class ClabiStreamlines(_Streamlines):
    """Streamlines from seeds that clabi chooses."""

    def __init__(self) -> None:
        super().__init__(1)


@smproxy.filter(label="Clabi Streamlines From Source")
@smproperty.xml(_PROPERTIES)
@smproperty.input(name="SeedSource", port_index=1)
@smdomain.datatype(**_DATA)
@smproperty.input(name="Input", port_index=0)
@smdomain.xml(_FIELD)
@smdomain.datatype(**_DATA)
class ClabiStreamlinesFromSource(_Streamlines):
    """A streamline from each point of a second dataset."""

    def __init__(self) -> None:
        super().__init__(2)
