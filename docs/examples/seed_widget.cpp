// Drag the red line or its ends, and the streamlines follow. Press q to quit.
//   clabi-seed-widget [FIELD.vti | FIELD.vtr | FIELD.vtk]

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCommand.h>
#include <vtkDataSetReader.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkInteractorStyleTrackballCamera.h>
#include <vtkLineRepresentation.h>
#include <vtkLineSource.h>
#include <vtkLineWidget2.h>
#include <vtkLookupTable.h>
#include <vtkNew.h>
#include <vtkOutlineFilter.h>
#include <vtkPointData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkRenderer.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <clabi/vtk.hpp>
#include <cmath>
#include <iostream>
#include <string_view>

namespace {

/// A vortex that rises and widens.
vtkSmartPointer<vtkDataSet> make_vortex() {
  vtkNew<vtkImageData> image;
  image->SetExtent(-24, 24, -24, 24, 0, 48);
  image->SetSpacing(0.125, 0.125, 0.125);
  vtkNew<vtkFloatArray> velocity;
  velocity->SetName("velocity");
  velocity->SetNumberOfComponents(3);
  for (vtkIdType i = 0; i < image->GetNumberOfPoints(); ++i) {
    const double* p = image->GetPoint(i);
    const double turn = 3 / (1 + p[0] * p[0] + p[1] * p[1]);
    const double spread = 0.02 * (p[2] - 2.5);
    velocity->InsertNextTuple3(spread * p[0] - turn * p[1], spread * p[1] + turn * p[0], 0.3);
  }
  image->GetPointData()->SetVectors(velocity);
  return image;
}

template <class Reader>
vtkSmartPointer<vtkDataSet> read_with(const char* path) {
  vtkNew<Reader> reader;
  reader->SetFileName(path);
  reader->Update();
  return vtkDataSet::SafeDownCast(reader->GetOutputDataObject(0));
}

vtkSmartPointer<vtkDataSet> read(const char* path) {
  return std::string_view(path).ends_with(".vtk") ? read_with<vtkDataSetReader>(path)
                                                  : read_with<vtkXMLGenericDataObjectReader>(path);
}

vtkPolyDataMapper* show(vtkRenderer& renderer, vtkAlgorithm& source) {
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputConnection(source.GetOutputPort());
  vtkNew<vtkActor> actor;
  actor->SetMapper(mapper);
  actor->GetProperty()->SetLighting(false);
  renderer.AddActor(actor);
  return mapper;
}

/// Keeps the seeds on the widget's line.
struct Follower {
  vtkLineRepresentation* line;
  vtkLineSource* seeds;
  vtkStreamTracer* tracer;

  void follow() {
    seeds->SetPoint1(line->GetPoint1WorldPosition());
    seeds->SetPoint2(line->GetPoint2WorldPosition());
    tracer->Update();
    vtkPolyData* lines = tracer->GetOutput();
    std::cout << lines->GetNumberOfLines() << " lines of " << lines->GetNumberOfPoints()
              << " points" << std::endl;
  }
};

}  // namespace

int main(int argc, char** argv) {
  const vtkSmartPointer<vtkDataSet> field = argc > 1 ? read(argv[1]) : make_vortex();
  if (!field || field->GetPointData()->GetVectors() == nullptr) {
    std::cerr << "give a .vti, .vtr or .vtk file with active point vectors\n";
    return 2;
  }
  vtkNew<vtkLineSource> seeds;
  seeds->SetResolution(39);

  vtkNew<clabi::StreamTracer> tracer;  // was vtkNew<vtkStreamTracer>
  tracer->SetInputData(field);
  tracer->SetSourceConnection(seeds->GetOutputPort());
  tracer->SetIntegratorTypeToRungeKutta4();
  tracer->SetIntegrationDirectionToBoth();
  tracer->SetMaximumPropagation(3 * field->GetLength());

  vtkNew<vtkRenderer> renderer;
  renderer->SetBackground(0.08, 0.09, 0.12);
  vtkNew<vtkOutlineFilter> outline;
  outline->SetInputData(field);
  show(*renderer, *outline);
  renderer->GetActiveCamera()->SetPosition(0.3, -1, 0.35);
  renderer->GetActiveCamera()->SetViewUp(0, 0, 1);
  renderer->ResetCamera();

  vtkDataArray* vectors = field->GetPointData()->GetVectors();
  vtkPolyDataMapper* mapper = show(*renderer, *tracer);
  mapper->SetScalarModeToUsePointFieldData();
  mapper->SelectColorArray(vectors->GetName());
  mapper->SetScalarRange(vectors->GetRange(-1));
  vtkNew<vtkLookupTable> speeds;
  speeds->SetHueRange(0.62, 0.16);
  speeds->SetVectorModeToMagnitude();
  mapper->SetLookupTable(speeds);

  vtkNew<vtkRenderWindow> window;
  window->SetWindowName("clabi");
  window->SetSize(800, 600);
  window->AddRenderer(renderer);
  vtkNew<vtkRenderWindowInteractor> interactor;
  interactor->SetRenderWindow(window);
  interactor->SetInteractorStyle(vtkNew<vtkInteractorStyleTrackballCamera>());

  vtkNew<vtkLineRepresentation> line;
  line->GetLineProperty()->SetColor(1, 0, 0);
  line->GetLineProperty()->SetLineWidth(4);
  line->PlaceWidget(field->GetBounds());
  const double* bounds = field->GetBounds();
  double end[3];
  field->GetCenter(end);
  end[0] = std::lerp(bounds[0], bounds[1], 0.25);
  line->SetPoint1WorldPosition(end);
  end[0] = std::lerp(bounds[0], bounds[1], 0.75);
  line->SetPoint2WorldPosition(end);
  vtkNew<vtkLineWidget2> widget;
  widget->SetRepresentation(line);
  widget->SetInteractor(interactor);

  Follower follower{line, seeds, tracer};
  widget->AddObserver(vtkCommand::InteractionEvent, &follower, &Follower::follow);
  follower.follow();
  window->Render();
  widget->On();
  interactor->Start();
}
