<?xml version="1.0" encoding="UTF-8"?>
<!-- Endings that other kinds of file commonly have, such as .rb, .rsa, .net, .mesh and .gml, are left alone. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-residua-study">
    <comment>Residua study</comment>
    <sub-class-of type="application/zip"/>
    <icon name="residua"/>
    <glob pattern="*.residua"/>
    <magic priority="60">
      <match type="string" offset="0" value="PK\003\004">
        <match type="string" offset="30" value="study.json"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="text/x-matrix-market">
    <comment>Matrix Market matrix</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mtx"/>
    <magic priority="60">
      <match type="string" offset="0" value="%%MatrixMarket"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-harwell-boeing">
    <comment>Harwell-Boeing matrix</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.rua"/>
    <glob pattern="*.rra"/>
    <glob pattern="*.rza"/>
    <glob pattern="*.pua"/>
  </mime-type>
  <mime-type type="application/x-petsc-binary">
    <comment>PETSc matrix or vector</comment>
    <glob pattern="*.petsc"/>
  </mime-type>
  <mime-type type="model/x-gmsh">
    <comment>Gmsh mesh</comment>
    <glob pattern="*.msh"/>
    <magic priority="60">
      <match type="string" offset="0" value="$MeshFormat"/>
    </magic>
  </mime-type>
  <mime-type type="model/x-vtk">
    <comment>VTK data set</comment>
    <glob pattern="*.vtk"/>
    <magic priority="60">
      <match type="string" offset="0" value="# vtk DataFile"/>
    </magic>
  </mime-type>
  <mime-type type="model/x-vtk+xml">
    <comment>VTK XML data set</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.vtu"/>
    <glob pattern="*.vtp"/>
    <glob pattern="*.vts"/>
    <glob pattern="*.vtr"/>
    <glob pattern="*.vti"/>
    <glob pattern="*.pvtu"/>
    <glob pattern="*.pvd"/>
  </mime-type>
  <mime-type type="model/x-xdmf">
    <comment>XDMF mesh</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.xdmf"/>
    <glob pattern="*.xmf"/>
  </mime-type>
  <mime-type type="model/x-nastran">
    <comment>Nastran bulk data</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.nas"/>
  </mime-type>
  <mime-type type="application/gexf+xml">
    <comment>GEXF graph</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.gexf"/>
  </mime-type>
  <mime-type type="model/x-exodus">
    <comment>Exodus II mesh</comment>
    <glob pattern="*.exo"/>
    <glob pattern="*.ex2"/>
  </mime-type>
  <mime-type type="model/x-medit">
    <comment>Medit mesh</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="60">
      <match type="string" offset="0:4" value="MeshVersionFormatted"/>
    </magic>
  </mime-type>
  <mime-type type="model/x-abaqus">
    <comment>Abaqus input deck</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.inp"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY mesh</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="application/graphml+xml">
    <comment>GraphML graph</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.graphml"/>
  </mime-type>
  <mime-type type="text/x-pajek">
    <comment>Pajek network</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.paj"/>
    <magic priority="60">
      <match type="string" offset="0" value="*Vertices"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-dimacs">
    <comment>DIMACS graph</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.dimacs"/>
  </mime-type>
  <mime-type type="text/x-edge-list">
    <comment>Edge list</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.edges"/>
    <glob pattern="*.edgelist"/>
  </mime-type>
</mime-info>
