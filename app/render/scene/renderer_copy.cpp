#include "app/render/scene/scene_canvas.hpp"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkLight.h>
#include <vtkLightCollection.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkScalarsToColors.h>
#include <vtkShaderProperty.h>
#include <vtkTexture.h>

namespace residua {
namespace {

template <class Object>
vtkSmartPointer<Object> deepCopyOf(Object* original) {
    auto copy = vtk::TakeSmartPointer(original->NewInstance());
    copy->DeepCopy(original);
    return copy;
}

template <class Object>
vtkSmartPointer<Object> shallowCopyOf(Object* original) {
    auto copy = vtk::TakeSmartPointer(original->NewInstance());
    copy->ShallowCopy(original);
    return copy;
}

vtkSmartPointer<vtkPolyData> copyOfData(vtkPolyData& original) {
    // Even reading changes what holds the arrays: it keeps bounds and a place of traversal.
    auto data = shallowCopyOf(&original);
    data->DeleteCells();
    data->SetPoints(shallowCopyOf(original.GetPoints()));
    data->SetVerts(shallowCopyOf(original.GetVerts()));
    data->SetLines(shallowCopyOf(original.GetLines()));
    data->SetPolys(shallowCopyOf(original.GetPolys()));
    return data;
}

vtkNew<vtkActor> copyOfActor(vtkActor& original) {
    vtkMapper& source = *original.GetMapper();
    vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(copyOfData(*vtkPolyData::SafeDownCast(source.GetInput())));
    mapper->SetLookupTable(deepCopyOf(source.GetLookupTable()));
    mapper->SetScalarVisibility(source.GetScalarVisibility());
    mapper->SetScalarMode(source.GetScalarMode());
    mapper->SetInterpolateScalarsBeforeMapping(source.GetInterpolateScalarsBeforeMapping());
    double factor = 0, units = 0;
    source.GetRelativeCoincidentTopologyPolygonOffsetParameters(factor, units);
    mapper->SetRelativeCoincidentTopologyPolygonOffsetParameters(factor, units);
    source.GetRelativeCoincidentTopologyLineOffsetParameters(factor, units);
    mapper->SetRelativeCoincidentTopologyLineOffsetParameters(factor, units);

    vtkNew<vtkActor> actor;
    actor->SetMapper(mapper);
    actor->SetProperty(deepCopyOf(original.GetProperty()));
    actor->SetShaderProperty(deepCopyOf(original.GetShaderProperty()));
    if (vtkTexture* picture = original.GetTexture()) {
        vtkNew<vtkTexture> texture;
        texture->SetInputDataObject(shallowCopyOf(picture->GetInputDataObject(0, 0)));
        texture->SetWrap(picture->GetWrap());
        actor->SetTexture(texture);
    }
    return actor;
}

} // namespace

std::shared_ptr<vtkRenderer> copyOf(vtkRenderer& renderer) {
    std::shared_ptr<vtkRenderer> copy(vtkRenderer::New(), [](vtkRenderer* done) { done->Delete(); });
    copy->SetBackground(renderer.GetBackground());
    copy->SetUseOIT(renderer.GetUseOIT());
    copy->SetActiveCamera(deepCopyOf(renderer.GetActiveCamera()));
    vtkLightCollection& lights = *renderer.GetLights();
    lights.InitTraversal();
    while (vtkLight* light = lights.GetNextItem())
        copy->AddLight(vtk::TakeSmartPointer(light->ShallowClone()));
    vtkActorCollection& actors = *renderer.GetActors();
    actors.InitTraversal();
    while (vtkActor* actor = actors.GetNextActor())
        if (actor->GetVisibility() != 0)
            copy->AddActor(copyOfActor(*actor));
    return copy;
}

} // namespace residua
