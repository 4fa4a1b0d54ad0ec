<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is Spotless's job; these rules are about structure. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="450"/>
    <property name="fileExtensions" value="java"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="NeedBraces"/>
    <module name="InnerAssignment"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="ModifierOrder"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="MethodLength">
      <property name="max" value="70"/>
    </module>
    <!-- JMH finds -prof holdup by the name of its class. -->
    <module name="TypeName">
      <property name="format" value="^(?!.*(Utils?|Helper|Manager)$)[A-Z][A-Za-z0-9]*$|^holdup$"/>
    </module>
  </module>
</module>
